from attento import Attento

with Attento(".attento") as client:
    client.build("clicks.csv", documents="products.csv")

    if concept := client.concept("backpacking tents"):
        for entity in concept.entities(first=5):
            print(entity.name, [above.name for above in entity.ancestors()])

    client.export("querqy", "rules.txt")
