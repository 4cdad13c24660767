"""Finding the sentences that answer a question: what is indexed, how it is ranked, and what is shown."""
