"""Build SQL practice packs and grade a class against them."""
