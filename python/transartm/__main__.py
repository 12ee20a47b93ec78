import sys

from transartm.cli import main

sys.exit(main())
