BEGIN TRANSACTION;
CREATE TABLE acronyms (
	document_id VARCHAR NOT NULL,
	acronym_key VARCHAR NOT NULL,
	long_key VARCHAR NOT NULL,
	PRIMARY KEY (document_id, acronym_key, long_key),
	FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
CREATE TABLE assertions (
	id VARCHAR NOT NULL,
	document_id VARCHAR NOT NULL,
	passage INTEGER,
	pair VARCHAR NOT NULL,
	subject_key VARCHAR NOT NULL,
	object_key VARCHAR NOT NULL,
	subject VARCHAR NOT NULL,
	relation_type VARCHAR NOT NULL,
	object VARCHAR NOT NULL,
	subject_type VARCHAR NOT NULL,
	object_type VARCHAR NOT NULL,
	type_confidence FLOAT NOT NULL,
	alt_type VARCHAR,
	alt_type_confidence FLOAT,
	suggested_type VARCHAR,
	likelihood FLOAT,
	predicate_raw VARCHAR NOT NULL,
	relation_subtype_raw VARCHAR,
	context_hint VARCHAR,
	is_negated BOOLEAN NOT NULL,
	is_hedged BOOLEAN NOT NULL,
	is_conditional BOOLEAN NOT NULL,
	cross_sentence BOOLEAN NOT NULL,
	page INTEGER,
	heading VARCHAR,
	start INTEGER,
	"end" INTEGER,
	engine VARCHAR NOT NULL,
	model VARCHAR NOT NULL,
	prompt_version VARCHAR NOT NULL,
	set_aside VARCHAR,
	created_at VARCHAR NOT NULL,
	evidence VARCHAR NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "assertions" VALUES('a_36bde64c63a2aef3ef67cb','d_36bde66f289a',NULL,'lamp
wick','lamp','wick','lamp','REQUIRES','wick','Concept','Concept',0.9,NULL,NULL,NULL,NULL,'requires',NULL,NULL,1,0,0,0,NULL,NULL,NULL,NULL,'import','','',NULL,'2026-12-29T22:01:20Z','The lamp does not require wick.');
INSERT INTO "assertions" VALUES('a_36bde64aa679cf9fea0d31','d_36bde66f289a',NULL,'gas
heater','heater','gas','heater','REQUIRES','gas','Concept','Concept',0.9,NULL,NULL,NULL,NULL,'requires',NULL,NULL,1,0,0,0,NULL,NULL,NULL,NULL,'import','','',NULL,'2026-12-29T22:01:20Z','The heater does not require gas.');
CREATE TABLE audit_items (
	audit_id INTEGER NOT NULL,
	edge_id VARCHAR NOT NULL,
	place INTEGER NOT NULL,
	is_right BOOLEAN,
	judged_by VARCHAR,
	PRIMARY KEY (audit_id, edge_id),
	FOREIGN KEY(audit_id) REFERENCES audits (id)
);
CREATE TABLE audits (
	id INTEGER NOT NULL,
	drawn_at VARCHAR NOT NULL,
	drawn_by VARCHAR NOT NULL,
	edges INTEGER NOT NULL,
	last_change INTEGER NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE concepts (
	"key" VARCHAR NOT NULL,
	id VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	type VARCHAR NOT NULL,
	mentions INTEGER NOT NULL,
	relations INTEGER NOT NULL,
	centrality INTEGER NOT NULL,
	search VARCHAR NOT NULL,
	spellings JSON NOT NULL,
	types JSON NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "concepts" VALUES('gas','c_2fe840e13244','gas','Concept',1,1,5,'gas','{"gas":1}','{"Concept":1}');
INSERT INTO "concepts" VALUES('heater','c_bbe81278780d','heater','Concept',1,1,5,'heater','{"heater":1}','{"Concept":1}');
INSERT INTO "concepts" VALUES('lamp','c_c98e85f24900','lamp','Concept',1,1,5,'lamp','{"lamp":1}','{"Concept":1}');
INSERT INTO "concepts" VALUES('wick','c_9702d9de8539','wick','Concept',1,1,5,'wick','{"wick":1}','{"Concept":1}');
CREATE TABLE decisions (
	id INTEGER NOT NULL,
	batch INTEGER NOT NULL,
	act VARCHAR NOT NULL,
	reviewer VARCHAR NOT NULL,
	made_at VARCHAR NOT NULL,
	note VARCHAR NOT NULL,
	proposal VARCHAR,
	PRIMARY KEY (id)
);
INSERT INTO "decisions" VALUES(1,1,'{"action":"retype","triples":[["lamp","USES","wick"]],"sources":[["lamp","REQUIRES","wick"]],"scope":null,"seen_for":[],"seen_against":["d_36bde66f289a"],"stated":false,"concepts":[]}','Ana','2026-12-29T22:01:21Z','',NULL);
INSERT INTO "decisions" VALUES(2,2,'{"action":"accept","triples":[["heater","REQUIRES","gas"]],"sources":[],"scope":null,"seen_for":[],"seen_against":["d_36bde66f289a"],"stated":false,"concepts":[]}','Ana','2026-12-29T22:01:21Z','',NULL);
CREATE TABLE documents (
	id VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	sha256 VARCHAR,
	status VARCHAR NOT NULL,
	error VARCHAR,
	job VARCHAR,
	options VARCHAR NOT NULL,
	run VARCHAR NOT NULL,
	run_tokens BIGINT NOT NULL,
	calls INTEGER NOT NULL,
	prompt_tokens BIGINT NOT NULL,
	completion_tokens BIGINT NOT NULL,
	added_at VARCHAR NOT NULL,
	title VARCHAR NOT NULL,
	date VARCHAR,
	own_date VARCHAR,
	language VARCHAR,
	pages INTEGER NOT NULL,
	unread_pages JSON NOT NULL,
	passages INTEGER NOT NULL,
	passages_done INTEGER NOT NULL,
	assertions INTEGER NOT NULL,
	associated INTEGER NOT NULL,
	set_aside INTEGER NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (name)
);
INSERT INTO "documents" VALUES('d_36bde66f289a','manual',NULL,'done',NULL,NULL,'{}','',0,0,0,0,'2026-12-29T22:01:20Z','',NULL,NULL,NULL,0,'[]',0,0,2,0,0);
CREATE TABLE edge_changes (
	id INTEGER NOT NULL,
	edge_id VARCHAR NOT NULL,
	change VARCHAR NOT NULL,
	at VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "edge_changes" VALUES(1,'r_934cf8417cec','added','2026-12-29T22:01:21Z');
INSERT INTO "edge_changes" VALUES(2,'r_f2a4b7405a82','added','2026-12-29T22:01:21Z');
CREATE TABLE edges (
	id VARCHAR NOT NULL,
	subject VARCHAR NOT NULL,
	relation_type VARCHAR NOT NULL,
	object VARCHAR NOT NULL,
	subject_id VARCHAR NOT NULL,
	object_id VARCHAR NOT NULL,
	scope VARCHAR,
	confidence_p50 FLOAT NOT NULL,
	distinct_docs INTEGER NOT NULL,
	last_seen VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "edges" VALUES('r_934cf8417cec','lamp','USES','wick','c_c98e85f24900','c_9702d9de8539',NULL,0.0,0,'2026-12-29T22:01:20Z');
INSERT INTO "edges" VALUES('r_f2a4b7405a82','heater','REQUIRES','gas','c_bbe81278780d','c_2fe840e13244',NULL,0.0,0,'2026-12-29T22:01:20Z');
CREATE TABLE files (
	document_id VARCHAR NOT NULL,
	sha256 VARCHAR NOT NULL,
	data BLOB NOT NULL,
	PRIMARY KEY (document_id, sha256),
	FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
CREATE TABLE passages (
	document_id VARCHAR NOT NULL,
	number INTEGER NOT NULL,
	status VARCHAR NOT NULL,
	error VARCHAR,
	log VARCHAR,
	PRIMARY KEY (document_id, number),
	FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
CREATE TABLE proposals (
	id VARCHAR NOT NULL,
	assertion_id VARCHAR NOT NULL,
	kind VARCHAR NOT NULL,
	finding VARCHAR NOT NULL,
	reason VARCHAR NOT NULL,
	change JSON NOT NULL,
	relation_id VARCHAR,
	PRIMARY KEY (id, assertion_id),
	FOREIGN KEY(assertion_id) REFERENCES assertions (id) ON DELETE CASCADE
);
CREATE TABLE relation_counts (
	queue VARCHAR NOT NULL,
	maturity VARCHAR NOT NULL,
	relation_type VARCHAR NOT NULL,
	decided BOOLEAN NOT NULL,
	number INTEGER NOT NULL,
	PRIMARY KEY (queue, maturity, relation_type, decided)
);
INSERT INTO "relation_counts" VALUES('candidates','NEGATED','REQUIRES',0,0);
INSERT INTO "relation_counts" VALUES('','VALIDATED','USES',1,1);
INSERT INTO "relation_counts" VALUES('','VALIDATED','REQUIRES',1,1);
CREATE TABLE relations (
	id VARCHAR NOT NULL,
	pair VARCHAR NOT NULL,
	subject_key VARCHAR NOT NULL,
	relation_type VARCHAR NOT NULL,
	object_key VARCHAR NOT NULL,
	maturity VARCHAR NOT NULL,
	queue VARCHAR,
	answer VARCHAR NOT NULL,
	confidence_p50 FLOAT NOT NULL,
	negated_ratio FLOAT NOT NULL,
	hedged_ratio FLOAT NOT NULL,
	conditional_ratio FLOAT NOT NULL,
	opposed_ratio FLOAT NOT NULL,
	distinct_docs INTEGER NOT NULL,
	distinct_chunks INTEGER NOT NULL,
	independent_sources INTEGER NOT NULL,
	scope VARCHAR,
	decision INTEGER,
	decided_by VARCHAR,
	decided_at VARCHAR,
	stated_at VARCHAR,
	last_seen VARCHAR NOT NULL,
	worth FLOAT NOT NULL,
	priority FLOAT NOT NULL,
	flags JSON NOT NULL,
	reasons JSON NOT NULL,
	sources JSON NOT NULL,
	mentions JSON NOT NULL,
	documents VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "relations" VALUES('r_934cf8417cec','lamp
wick','lamp','USES','wick','VALIDATED',NULL,'CONFIRMED',0.0,1.0,0.0,0.0,0.0,0,0,0,NULL,1,'Ana','2026-12-29T22:01:21Z',NULL,'2026-12-29T22:01:20Z',0.046656,1.1664,'[]','["Ana accepted it","every assertion denies it"]','[]','[["lamp","lamp","Concept",1],["wick","wick","Concept",1]]','d_36bde66f289a');
INSERT INTO "relations" VALUES('r_f2a4b7405a82','gas
heater','heater','REQUIRES','gas','VALIDATED',NULL,'CONFIRMED',0.0,1.0,0.0,0.0,0.0,0,0,0,NULL,2,'Ana','2026-12-29T22:01:21Z',NULL,'2026-12-29T22:01:20Z',0.046656,1.1664,'[]','["Ana accepted it","every assertion denies it"]','[]','[["gas","gas","Concept",1],["heater","heater","Concept",1]]','d_36bde66f289a');
CREATE TABLE relkg_state (
	id INTEGER NOT NULL,
	revision BIGINT NOT NULL,
	rulings_token VARCHAR NOT NULL,
	config VARCHAR NOT NULL,
	unweighed BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "relkg_state" VALUES(1,3,'5a4ce77e03ec479b82c9a1c941b7a204','{}',0);
CREATE TABLE relkg_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT relkg_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "relkg_version" VALUES('0001');
CREATE TABLE replies (
	document_id VARCHAR NOT NULL,
	"key" VARCHAR NOT NULL,
	content VARCHAR NOT NULL,
	PRIMARY KEY (document_id, "key"),
	FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
CREATE TABLE retractions (
	origin VARCHAR NOT NULL,
	id VARCHAR NOT NULL,
	relation_id VARCHAR NOT NULL,
	assertion_id VARCHAR NOT NULL,
	reason VARCHAR NOT NULL,
	PRIMARY KEY (origin, id)
);
CREATE TABLE texts (
	document_id VARCHAR NOT NULL,
	sha256 VARCHAR NOT NULL,
	runs BLOB NOT NULL,
	layout JSON NOT NULL,
	text VARCHAR NOT NULL,
	PRIMARY KEY (document_id),
	FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
CREATE INDEX ix_concepts_id ON concepts (id);
CREATE INDEX ix_concepts_relations ON concepts (relations);
CREATE INDEX ix_documents_run ON documents (run);
CREATE INDEX ix_documents_sha256 ON documents (sha256);
CREATE INDEX ix_documents_status ON documents (status);
CREATE INDEX ix_edge_changes_at ON edge_changes (at);
CREATE INDEX ix_edges_object_id ON edges (object_id);
CREATE INDEX ix_edges_subject_id ON edges (subject_id);
CREATE INDEX ix_relations_maturity ON relations (maturity, id);
CREATE INDEX ix_relations_object_key ON relations (object_key);
CREATE INDEX ix_relations_pair ON relations (pair);
CREATE INDEX ix_relations_queue ON relations (queue, priority, id);
CREATE INDEX ix_relations_subject_key ON relations (subject_key);
CREATE INDEX ix_retractions_id ON retractions (id);
CREATE INDEX ix_assertions_document_id ON assertions (document_id);
CREATE INDEX ix_assertions_object_key ON assertions (object_key);
CREATE INDEX ix_assertions_pair ON assertions (pair);
CREATE INDEX ix_assertions_subject_key ON assertions (subject_key);
CREATE INDEX ix_proposals_assertion_id ON proposals (assertion_id);
CREATE INDEX ix_proposals_relation_id ON proposals (relation_id);
COMMIT;
