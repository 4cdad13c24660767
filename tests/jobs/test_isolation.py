import pytest

from relkg.errors import RelkgError
from relkg.reading.isolated import read_in_isolation
from tests.jobs.broken_readers import die, exhaust, hang


@pytest.mark.parametrize(
    ("reader", "limit", "message"), [(hang, 1, "took over"), (die, 120, "crashed"), (exhaust, 120, "MemoryError")]
)
def test_a_broken_reader_fails_alone(reader, limit, message):
    with pytest.raises(RelkgError, match=message):
        read_in_isolation("a.txt", b"Some text.", reader, limit)
    assert read_in_isolation("a.txt", b"Some text.").text.strip() == "Some text."
