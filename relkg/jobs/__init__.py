"""Background work. Only `worker` knows DBOS; everything else queues a document by writing its row."""
