"""A self-signed certificate: browsers allow the microphone only over HTTPS or on localhost."""

import datetime
import hashlib
import ipaddress
import time
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ser_core.files import write_atomically

_DAYS = 365


def self_signed(folder: Path, host: str) -> tuple[Path, Path]:
    """The certificate and key for `host`. They are kept, so that browsers warn only once."""
    stem = hashlib.sha256(host.encode()).hexdigest()[:12]
    certificate_path, key_path = folder / f"{stem}.crt", folder / f"{stem}.key"
    if certificate_path.exists() and time.time() - certificate_path.stat().st_mtime < (_DAYS - 30) * 86400:
        return certificate_path, key_path
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "SER Studio")])
    subject: x509.GeneralName
    try:
        subject = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        subject = x509.DNSName(host)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + datetime.timedelta(days=_DAYS))
        .add_extension(x509.SubjectAlternativeName([subject, x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    folder.mkdir(mode=0o700, exist_ok=True)
    write_atomically(key_path, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    write_atomically(certificate_path, certificate.public_bytes(pem))
    return certificate_path, key_path
