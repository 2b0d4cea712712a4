SELECT id, name FROM riders WHERE email IS NULL AND plan = 'monthly' OR plan = 'annual';
