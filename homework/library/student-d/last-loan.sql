SELECT reader_id, MAX(book_id) OVER (PARTITION BY reader_id), taken FROM loans
