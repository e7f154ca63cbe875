"""How holdcue's windows look: fonts, colours and the few widgets that they share."""
