"""Names of things that course databases are often about, which Faker lacks."""

from packcore.pack.mistakes import Language

_WORDS = {
    r"product|item|good|товар|продукт": (
        "Desk lamp, Kettle, Backpack, Notebook, Headphones, Umbrella, Office chair, Thermos, Keyboard, Wall clock, "
        "Blanket, Monitor, Frying pan, Yoga mat, Teapot, Torch, Doormat, Stapler, Mirror, Toaster, Webcam, Vase",
        "Настольная лампа, Чайник, Рюкзак, Блокнот, Наушники, Зонт, Кресло, Термос, Клавиатура, Часы, Плед, Монитор, "
        "Сковорода, Коврик, Кофемолка, Фонарь, Подушка, Степлер, Зеркало, Тостер, Веб-камера, Ваза",
    ),
    r"department|dept|division|team|отдел": (
        "Sales, Engineering, Finance, Marketing, Support, Logistics, Legal, Research, Design, Purchasing, Security",
        "Продажи, Разработка, Финансы, Маркетинг, Поддержка, Логистика, Кадры, Аналитика, Дизайн, Закупки, Охрана",
    ),
    r"categor|категори": (
        "Home, Garden, Books, Toys, Sport, Clothing, Electronics, Food, Stationery, Music, Health",
        "Дом, Сад, Книги, Игрушки, Спорт, Одежда, Электроника, Продукты, Канцелярия, Музыка, Здоровье",
    ),
    r"course|subject|class|курс|предмет|дисциплин": (
        "Algebra, Biology, Chemistry, Databases, Economics, Geography, History, Literature, Physics, Statistics, Law",
        "Алгебра, Биология, Химия, Базы данных, Экономика, География, История, Литература, Физика, Статистика, Право",
    ),
    r"genre|жанр": (
        "Drama, Comedy, Thriller, Fantasy, Biography, Mystery, Romance, Adventure, Horror, Poetry, Satire",
        "Драма, Комедия, Триллер, Фэнтези, Биография, Детектив, Мелодрама, Приключения, Ужасы, Поэзия, Сатира",
    ),
    r"book|film|movie|album|song|track|книг|фильм": (
        "The Last Ferry, A Winter Garden, Salt and Smoke, The Glass Orchard, North of Nowhere, Paper Harbours, "
        "The Ninth Letter, Small Hours, A Map of Rain, The Borrowed House, Low Tide, Three Bridges, The Quiet Year",
        "Последний паром, Зимний сад, Соль и дым, Стеклянный город, Севернее всех, Бумажная гавань, Девятое письмо, "
        "Перед рассветом, Карта дождя, Чужой дом, Отлив, Три моста, Тихий год",
    ),
    r"station|store|shop|branch|warehouse|facilit|room|office|district|станци|магазин|склад|филиал|район": (
        "Riverside, Old Town, Market Square, North Gate, Harbour, Hillcrest, University, West End, Parkside, Airport",
        "Центральный, Заречный, Северный, Парковый, Портовый, Нагорный, Вокзальный, Западный, Лесной, Южный",
    ),
    r"status|статус": ("new, active, pending, closed", "новый, в работе, отложен, закрыт"),
    r"gender|sex$|\bпол$": ("F, M", "Ж, М"),
    r"currency|валюта": ("USD, EUR, GBP", "RUB, USD, EUR"),
    r"payment|method|оплат": ("card, cash, transfer", "карта, наличные, перевод"),
    r"type$|kind$|plan$|level$|tier$|тип$|вид$": ("basic, standard, premium", "базовый, обычный, особый"),
}


def vocabularies(language: Language) -> dict[str, list[str]]:
    """By a pattern that the name of a column or a table matches."""
    return {pattern: (ru if language == "ru" else en).split(", ") for pattern, (en, ru) in _WORDS.items()}
