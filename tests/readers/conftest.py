import pytest

from exactbound import InputError, load


@pytest.fixture
def read(tmp_path):
    """Load text or bytes as a file with the given name."""

    def call(contents, name="input", **options):
        path = tmp_path / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return load(path, **options)

    return call


@pytest.fixture
def refusal(read):
    """The message with which such a file is refused."""

    def call(*arguments, **options):
        with pytest.raises(InputError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return call
