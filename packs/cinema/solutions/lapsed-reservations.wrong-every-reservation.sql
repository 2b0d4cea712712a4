-- hint: Reservations for later screenings still stand.
DELETE FROM tickets
WHERE paid IS NULL;
