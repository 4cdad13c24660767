from relkg.domain.records import Term
from relkg.workspace import configuring
from tests.llm.scripted import faithful, relating
from tests.llm.steps import TEXT, estimate, read
from tests.support import graph

GLOSSARY = (Term("Zeta", "Standard", ("Zed",)), Term("Alpha"), Term("Unmentioned"))


def test_the_catalogue_has_the_terms_that_occur_and_those_that_the_document_defines(store, server):
    configuring.change(store, glossary=GLOSSARY)
    read(store, "‘Gatekeeper’ means a large platform. A Data Protection Officer (DPO) likes Zed.")
    assert set(server.requests[0].concepts) == {"Zeta", "Gatekeeper", "Data Protection Officer"}


def test_own_types_reach_the_prompt_and_the_schema(store, server):
    configuring.change(store, custom_types='[relations.FUNDS]\nreading = "funds"')
    read(store)
    first = server.requests[0]
    assert "FUNDS" in first.instructions and "FUNDS" in str(first.body["response_format"])


def test_glossary_only_mode_declares_nothing(store, server):
    configuring.change(store, glossary=GLOSSARY, options={"glossary_only": True})
    assert read(store).set_aside == 1
    assert set(graph(store)) == {"Zeta REQUIRES Alpha"}
    assert "concepts" not in server.requests[0].body["response_format"]["json_schema"]["schema"]["properties"]


def test_glossary_only_mode_does_not_pay_for_a_passage_with_nothing_to_relate(store, server):
    configuring.change(store, glossary=GLOSSARY, options={"glossary_only": True})
    assert estimate(store, "Zeta uses Vega.").usage.calls == 0
    assert (read(store, "Zeta uses Vega.").status, server.requests) == ("done", [])


def test_an_id_that_is_declared_anew_is_not_misread(store, server):
    def script(request):
        if request.task != "extraction":
            return faithful(request)
        reply = relating(request, ("Zeta", "USES", "Alpha", "uses", "Orion uses Vega."))
        return reply | {"concepts": [{"id": "c1", "name": "Orion"}, {"id": "c2", "name": "Vega"}]}

    configuring.change(store, glossary=GLOSSARY)
    server.script = script
    assert read(store).assertions == 0
    assert read(store, f"{TEXT} Again.", glossary_only=True).assertions == 0
