-- hint: The rise comes on top of the old price.
UPDATE screenings
SET price = 1.50
WHERE price <= 8.00;
