import sys

from lighting.cli import main

sys.exit(main())
