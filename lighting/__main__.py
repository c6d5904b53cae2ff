import sys

from lighting.tools.cli.main import main

sys.exit(main())
