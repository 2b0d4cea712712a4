INSERT INTO stations (id, name, district, docks) VALUES
  (3, 'Riverside Park', 'Harbour', 24),
  (5, 'Parkway Mall', 'Harbour', 24),
  (7, 'LarchLarchLarchLarc', 'Harbour', 19),
  (9041, 'University Gate', 'Harbour', 19),
  (2, 'Central Station', 'Harbour', 24),
  (1, 'Ferry Terminal', 'Harbour', 20),
  (4, 'Observatory Hill', 'Harbour', 22),
  (1237, 'AshAshAshAshAshAshA', 'Harbour', 24),
  (25, 'Old Brewery', 'Harbour', 19);
