import pytest

from relkg.domain.language import detect_language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "Le serveur utilise Redis."),
        ("fr", "Acme dépend de Zeta."),
        ("fr", "L'entreprise a remplacé son ancien logiciel."),
        ("fr", "Marie travaille chez Acme."),
        ("de", "Der Dienst nutzt Redis."),
        ("de", "Zeta benötigt Alpha."),
        ("de", "Anna arbeitet bei Siemens in Berlin."),
        ("de", "Die Verordnung ersetzt die Richtlinie."),
        ("es", "El servidor usa Redis."),
        ("es", "La empresa sustituyó su antiguo programa."),
        ("es", "Ana trabaja en Acme."),
        ("it", "Il servizio richiede una base di dati."),
        ("pt", "O serviço depende de uma base de dados."),
        ("nl", "De dienst gebruikt een nieuwe databank."),
        ("pl", "Usługa wymaga nowej bazy danych."),
        ("sv", "Tjänsten kräver en ny databas."),
        ("tr", "Hizmet yeni bir veritabanı gerektirir."),
        ("id", "Layanan ini membutuhkan basis data yang baru."),
        ("ru", "Служба зависит от базы данных."),
        ("ar", "تعتمد الخدمة على قاعدة بيانات جديدة."),
        ("zh", "Kubernetes 依赖 etcd。"),
        ("zh", "数据保护需要风险管理"),
        ("ja", "サービスはデータベースに依存します。"),
        ("ko", "서비스는 데이터베이스에 의존합니다."),
    ],
)
def test_one_foreign_sentence(language, text):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 345",
        "Alpha requires Beta.",
        "kubelet deprecates dockershim",
        "etcd nginx redis kubectl systemd runc podman istio envoy grafana",
        "Ana de la Cruz | Madrid\nJan van der Berg | Den Haag\nJosé Núñez | São Paulo",
        "Ana de la Cruz manages Orbit.",
        "Ludwig von Mises founded Acme.",
        "Société Générale acquired Crédit du Nord.",
        "Zeta uses café résumé templates.",
        "数据保护 requires 风险管理.",
        "Яндекс owns Кинопоиск.",
        "Orbit uses de facto standards.",
        "Alpha requires Beta. Gamma replaces Delta. Epsilon supports Zeta. Eta uses Theta. " * 30,
        "name | status\nalpha | active\nbeta | retired\ngamma | active\ndelta | planned",
    ],
)
def test_english_when_unsure(text):
    assert detect_language(text) == "en"
