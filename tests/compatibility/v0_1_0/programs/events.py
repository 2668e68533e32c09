from attento import Attento

with Attento() as attento:
    event = attento.attentions("event", first=1)[0]
    for branch in attento.story_tree(event.id, first=11).branches:
        print(branch.name, [each.name for each in branch.events])
