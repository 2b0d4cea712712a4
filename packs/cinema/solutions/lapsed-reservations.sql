DELETE FROM tickets
WHERE paid IS NULL
  AND screening_id IN (SELECT id FROM screenings WHERE starts < '2026-01-15 00:00:00');
