"""Programs to run and to read, such as ``python -m transartm.examples.groceries``."""
