"""The learned half of the embedded engine: an encoder that proposes relations, and the combiner that weighs them."""
