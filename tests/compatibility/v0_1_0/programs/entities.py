from attento import Attento

with Attento() as client:
    for keyword in client.suggest_keywords("hiking boots", first=10):
        print(keyword.text, keyword.score, keyword.non_obvious)
