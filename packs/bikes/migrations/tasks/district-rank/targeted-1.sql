INSERT INTO stations (id, name, district, docks) VALUES
  (4, 'Ferry Terminal', 'Harbour', 16),
  (1, 'Observatory Hill', 'Harbour', 16),
  (9041, 'Central Station', 'Northside', 16),
  (2, 'Riverside Park', 'Harbour', 16),
  (25, 'University Gate', 'Harbour', 4),
  (3, 'Old Brewery', 'Northside', 28),
  (8, 'Market Square', 'Northside', 16);
