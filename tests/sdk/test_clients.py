"""Each generated client is whole, and loses nothing of what the server says."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import tour
from clients import CLIENTS, LANGUAGES, compile_answers, connected
from installed import BOT, ME, create
from server import Server, serving
from shapes import newer
from spec import OPERATIONS, ROOT, SCHEMAS, tags

Answers = dict[str, list[Any]]
UNIONS = [name for name, schema in SCHEMAS.items() if "oneOf" in schema]


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="module")
def answers(language: str, tmp_path_factory: pytest.TempPathFactory) -> Answers:
    with (
        serving(tmp_path_factory.mktemp(language)) as server,
        connected(language, server) as client,
    ):
        tour.take(client)
        return client.answers


def tags_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (value[tag] for tag in ("type", "kind") if tag in value)
        if "view" in value:
            yield value["view"]["game"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from tags_in(item)


def test_no_operation_or_model_is_left_out(language: str) -> None:
    folder, pattern, declaration = {
        "typescript": ("typescript", "*.ts", r"(?m)^export type (\w+) =|^    (\w+): \{$"),
        "python": ("python/kharman_client", "*.py", r"(?m)^class (\w+)|^(\w+) = Literal"),
        "java": ("java/src/main", "*.java", r"public (?:class|enum) (\w+)|(\w+)WithHttpInfo\("),
        "go": ("go", "*.go", r"(?m)^type (\w+)|APIService\) (\w+)Execute\("),
        "rust": ("rust/src", "*.rs", r"(?m)^pub (?:struct|enum|fn) (\w+)"),
        "csharp": ("csharp/src", "*.cs", r"public (?:partial class|enum) (\w+)|(\w+)Async\("),
    }[language]
    declared = set()
    for file in (CLIENTS / folder).rglob(pattern):
        text = file.read_text(encoding="utf-8")
        declared |= {"".join(names) for names in re.findall(declaration, text)}
        if "def sync_detailed" in text:
            declared.add(file.stem)

    models = {name for name, schema in SCHEMAS.items() if {"properties", "enum"} & set(schema)}
    plain = {name.replace("_", "").lower() for name in declared}
    assert [it for it in [*models, *OPERATIONS] if it.replace("_", "").lower() not in plain] == []


def test_the_tour_calls_every_operation_that_answers_json(answers: Answers) -> None:
    def answers_json(name: str) -> bool:
        responses = OPERATIONS[name].definition["responses"]
        content = responses[min(responses)].get("content")
        return content is None or "schema" in content.get("application/json", {})

    assert set(answers) == set(filter(answers_json, OPERATIONS))


def test_every_variant_of_every_union_is_decoded(answers: Answers) -> None:
    decoded = set(tags_in(list(answers.values())))
    # A `me` seat is only ever sent, and the tour sends it.
    assert set().union(*map(tags, UNIONS)) - decoded == {"me"}


@pytest.mark.parametrize("language", ["typescript"], indirect=True)
def test_the_compiler_accepts_every_answer(answers: Answers, tmp_path: Path) -> None:
    compiled = compile_answers(answers, tmp_path)
    assert compiled.returncode == 0, compiled.stdout[:4000]

    match = answers["get_match"][0]
    mistaken = match | {"view": match["view"] | {"weather": "fine"}}
    assert "weather" in compile_answers({"get_match": [mistaken]}, tmp_path).stdout


@pytest.mark.parametrize("novelty", ["value", "game"])
def test_it_reads_a_page_with_something_new_just_if_the_manual_says_so(
    language: str, novelty: str, server: Server
) -> None:
    page = (ROOT / "docs/sdks.md").read_text(encoding="utf-8")
    name = "C#" if language == "csharp" else language
    [cells] = re.findall(rf"(?mi)^\| {name} \| (Yes|No)\b[^|]*\| (Yes|No)\b", page)
    is_promised = cells[novelty == "game"] == "Yes"

    token = server.register("Roya")
    known = create(server, token, ME, ME)
    new = (
        create(server, token, ME, ME, game="keyflower")
        if novelty == "game"
        else create(server, token, ME, BOT)
    )
    with connected(language, server) as client:
        assert new in client.ask("list_changes", token)
        client.rename = newer
        read = client.ask("list_changes", token)
    assert (known in read and new in read) == is_promised
