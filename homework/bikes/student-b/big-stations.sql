SELECT name, docks FROM stations WHERE docks >= 20 ORDER BY docks DESC, name ASC;
