"""Problems to practise on: finding them, and the sheet to print."""
