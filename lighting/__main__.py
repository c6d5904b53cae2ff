import sys

from lighting.cli.main import main

sys.exit(main())
