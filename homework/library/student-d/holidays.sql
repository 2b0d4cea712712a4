-- продлеваем на две недели
UPDATE loans SET due = due + 14 WHERE returned IS NULL;
