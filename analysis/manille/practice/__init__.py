"""Problems to practise on: finding them, and the page to play or print them on."""
