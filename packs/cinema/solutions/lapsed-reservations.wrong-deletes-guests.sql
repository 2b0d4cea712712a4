-- hint: A guest's ticket is not a reservation.
DELETE FROM tickets
WHERE COALESCE(paid, 0) = 0
  AND screening_id IN (SELECT id FROM screenings WHERE starts < '2026-01-15 00:00:00');
