"""Each mistake, beside its proof. A proof yields causes, and mends the attempt where it can."""
