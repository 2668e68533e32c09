from attento import Attento


def test_build_into_new_workspace_is_readable(graph, tmp_path):
    (tmp_path / "log.csv").write_text("Suchbegriff,clicks\nred fern,5\n")
    (tmp_path / "entities.csv").write_text("name,concepts\nRed Fern,house plants\n")
    with Attento(tmp_path / "new") as client:
        client.build(tmp_path / "log.csv", entities=tmp_path / "entities.csv", columns="query=Suchbegriff")
        assert [concept.name for concept in client.entity("red fern").concepts()] == ["house plants"]
