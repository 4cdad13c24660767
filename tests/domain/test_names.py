import pytest

from relkg.domain.acronyms import find_acronyms
from relkg.domain.aliases import Aliases
from relkg.domain.names import keys_in, name_key


@pytest.mark.parametrize(
    "names",
    [
        ("Risk Management", "risk  management", "the risk management", "RISK\xa0MANAGEMENT"),
        ("data set", "dataset", "Data Sets"),
        ("policy", "policies", "a policy"),
        ("cookie", "cookies"),
        ("cache", "caches"),
        ("process", "processes"),
        ("status", "statuses"),
        ("alias", "aliases"),
        ("API", "APIs", "apis", "APIS"),
        ("menu", "menus"),
        ("SAR", "SARs"),
        ("Java", "Java™", "Java®"),
        ("Kubernetes", "KUBERNETES"),
        ("data set", "DATA SETS"),
        ("code of conduct", "codes of conduct"),
        ("HTTPS", "https", "HTTPs"),
        ("café", "cafe\u0301"),
    ],
)
def test_spellings_of_one_name_share_a_key(names):
    assert len(set(map(name_key, names))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("数据保护", "风险管理", "C", "C++", "C#", "Directive 2024/31", "Directive 2024/32"),
        ("HTTP", "HTTPS"),
        ("TLS 1.2", "TLS 1.3", "TLS 12", "TLS 1 2", "TLS"),
        ("Windows", "window"),
        ("DNS", "DN"),
        ("Redis", "Redi"),
        ("SARS", "SAR", "AIDS", "aid", "the EDPS", "EDP"),
        ("securities", "security", "material damages", "material damage"),
    ],
)
def test_different_things_keep_different_keys(names):
    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It calls the Container Runtime Interface (CRI).", [("CRI", "Container Runtime Interface")]),
        ("The CRI (Container Runtime Interface) is stable.", [("CRI", "Container Runtime Interface")]),
        ("Ask the Department of Energy ('DOE').", [("DOE", "Department of Energy")]),
        ("Use the Hypertext Transfer Protocol (HTTP).", [("HTTP", "Hypertext Transfer Protocol")]),
        ("It runs on a database (SQL) and a cache (optional).", []),
    ],
)
def test_acronym_definitions(text, found):
    assert find_acronyms(text) == found


def test_an_acronym_joins_its_long_form_unless_two_claim_it():
    aliases = Aliases((), [("cri", "runtime"), ("ca", "authority"), ("ca", "agency")], ())
    assert (aliases.root("cri"), aliases.root("ca")) == ("runtime", "ca")


def test_known_names_are_found_in_a_text_in_any_spelling():
    names = ["term of service", "policy", "PodSecurityPolicy", "TLS 1.3", "ISO 27001 2022", "C++", "数据保护", "API"]
    keys = sorted(map(name_key, [*names, "absent", "TLS 1.2"]))
    text = "The Terms of Service, pod security policies, TLS 1.3, ISO 27001 2022, C++, APIs 和数据保护法."
    assert set(keys_in(text, keys)) == set(map(name_key, names))
