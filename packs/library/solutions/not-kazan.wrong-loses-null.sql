-- hint: Сравнение с NULL не бывает истинным, и читатели без города теряются.
SELECT id, name
FROM readers
WHERE city <> 'Казань';
