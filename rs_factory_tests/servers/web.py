"""An ordinary web server, and the small media that the stand-ins serve."""

import functools
import io
import mimetypes
import ssl
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from rs_factory_tests.servers.base import Reply, Server

_RATE = 22050


class WebServer(Server):
    """It is on a private address, so a factory needs `fetch.allow_private` to use it."""

    def __init__(self, certificate=None):
        super().__init__()
        self.pages: dict[str, Reply] = {}
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
            self.url = self.url.replace("http:", "https:")

    def put(self, path, body, content_type=None):
        """Serves `body` at `path`, and returns its link."""
        content_type = content_type or mimetypes.guess_type(path)[0] or "application/octet-stream"
        self.pages[path] = Reply(200, body, {"Content-Type": content_type})
        return self.url + path

    def redirect(self, path, to):
        self.pages[path] = Reply(302, headers={"Location": to})
        return self.url + path

    def handle(self, request):
        return self.pages.get(request.path, Reply(404, b"<html>Not found</html>"))


def certificate_for(host, folder):
    """A file with a throwaway key and its self-signed certificate."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    file = folder / f"{host}.pem"
    file.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate)
    return file


@functools.cache
def moving_clip(seconds=1, size=(90, 160)):
    """H.264 in MP4: bright bands of colour that slide, so that no frame is black or like the last."""
    import av
    import numpy as np

    out, (width, height), fps = io.BytesIO(), size, 24
    across = np.add.outer(np.arange(height), np.arange(width))[..., None] / max(size)
    with av.open(out, "w", "mp4") as file:
        stream = file.add_stream("libx264", fps, {"preset": "ultrafast"}, width=width, height=height)
        for number in range(round(seconds * fps)):
            pixels = 150 + 100 * np.sin(12 * across + number / 4 + np.array([0, 2, 4]))
            frame = av.VideoFrame.from_ndarray(pixels.astype(np.uint8), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, fps)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return out.getvalue()


@functools.cache
def speech_like(seconds, pauses=()):
    """An MP3 of a buzz that rises and falls as syllables do, silent in each (start, end) of `pauses`."""
    import av
    import numpy as np

    time = np.arange(round(seconds * _RATE)) / _RATE
    phase = 2 * np.pi * 150 * time + 12 * np.sin(2 * np.pi * 1.3 * time)
    buzz = sum(np.sin(overtone * phase) / overtone for overtone in range(1, 7))
    samples = 0.2 * buzz * (0.7 + 0.3 * np.sin(2 * np.pi * 4 * time))
    for start, end in pauses:
        samples[round(start * _RATE) : round(end * _RATE)] = 0
    out = io.BytesIO()
    with av.open(out, "w", "mp3") as file:
        stream = file.add_stream("libmp3lame", _RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = _RATE, 0
        file.mux(stream.encode(frame) + stream.encode())
    return out.getvalue()
