CREATE TABLE stations (
  id INTEGER PRIMARY KEY,
  name VARCHAR(40) NOT NULL UNIQUE,
  district VARCHAR(30) NOT NULL,
  docks INTEGER NOT NULL CHECK (docks > 0)
);
CREATE TABLE riders (
  id INTEGER PRIMARY KEY,
  name VARCHAR(60) NOT NULL,
  email VARCHAR(80) UNIQUE,
  plan VARCHAR(10) NOT NULL CHECK (plan IN ('casual', 'monthly', 'annual')),
  joined DATE NOT NULL,
  referred_by INTEGER REFERENCES riders (id)
);
CREATE TABLE bikes (
  id INTEGER PRIMARY KEY,
  kind VARCHAR(10) NOT NULL CHECK (kind IN ('classic', 'electric', 'cargo')),
  bought DATE NOT NULL,
  retired DATE,
  CHECK (retired > bought)
);
CREATE TABLE rides (
  id INTEGER PRIMARY KEY,
  rider_id INTEGER NOT NULL REFERENCES riders (id),
  bike_id INTEGER NOT NULL REFERENCES bikes (id),
  start_station_id INTEGER NOT NULL REFERENCES stations (id),
  end_station_id INTEGER REFERENCES stations (id),
  started TIMESTAMP NOT NULL,
  minutes INTEGER CHECK (minutes > 0),
  fare DECIMAL(6, 2) NOT NULL CHECK (fare >= 0)
);
