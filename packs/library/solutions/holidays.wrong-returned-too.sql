-- hint: Возвращённым книгам срок продлевать не нужно.
UPDATE loans
SET due = due + 14
WHERE due >= DATE '2025-12-21';
