import subprocess

import pytest

from exactbound.report.tex import escape
from tests.report.cases import explained, program


def compiled(source, folder):
    (folder / "proof.tex").write_text(source, encoding="ascii")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "proof.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Missing character" not in (folder / "proof.log").read_text(errors="replace")
    return folder / "proof.pdf"


@pytest.mark.parametrize("name", ["plane", "rank 1", "past floats", "projections", "large"])
def test_the_handout_compiles(name, tmp_path):
    source = explained(name).tex()
    for part in ("Why the disc fails", "Why one cuts", "cut away", "Lemma 5.4(ii)"):
        assert part in source
    assert compiled(source, tmp_path).stat().st_size > 10_000


def test_names_are_printed_as_typed(tmp_path):
    pdf = compiled(explained("xor").tex(), tmp_path)
    text = subprocess.check_output([program("pdftotext"), pdf, "-"], text=True)
    for name in (r"\input{x}", "$&#_%^~", "</script>", "[U+4E2D]", "{{"):
        assert name in text


def test_any_character_compiles(tmp_path):
    every = " ".join(map(chr, [*range(0x530), *range(0x1E00, 0x2300), 0xD800, 0x1F600]))
    document = r"\documentclass{article}\begin{document}%s\end{document}"
    assert compiled(document % escape(every).replace(" ", "\n"), tmp_path).exists()
