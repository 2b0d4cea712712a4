UPDATE screenings
SET price = price + 1.50
WHERE price <= 8.00;
