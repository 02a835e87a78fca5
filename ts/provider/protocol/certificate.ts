// The provider's side of mutual TLS. Node can sign but cannot write a certificate, and a library
// that can would add half again to each launch.
import { generateKeyPairSync, sign, X509Certificate } from "node:crypto";

const [INTEGER, BIT_STRING, OCTET_STRING, OID, UTF8_STRING] = [2, 3, 4, 6, 12];
const [UTC_TIME, GENERALIZED_TIME, SEQUENCE, SET] = [0x17, 0x18, 0x30, 0x31];
const [VERSION, EXTENSIONS, DNS_NAME] = [0xa0, 0xa3, 0x82];

/** One DER element, of less than 64 KiB. */
function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.of(tag, ...length), body]);
}

const oid = (hex: string) => der(OID, Buffer.from(hex, "hex"));

/** A self-signed certificate for `localhost` (RFC 5280). Its key lives only as long as the process. */
export function createCertificate(): { certificate: X509Certificate; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ecdsaWithSha256 = der(SEQUENCE, oid("2a8648ce3d040302"));
  const commonName = der(SEQUENCE, der(SET, der(SEQUENCE, oid("550403"), der(UTF8_STRING, "localhost"))));
  const alternativeName = der(
    SEQUENCE,
    oid("551d11"),
    der(OCTET_STRING, der(SEQUENCE, der(DNS_NAME, "localhost"))),
  );
  const signed = der(
    SEQUENCE,
    der(VERSION, der(INTEGER, Buffer.of(2))),
    der(INTEGER, Buffer.of(1)),
    ecdsaWithSha256,
    commonName,
    der(SEQUENCE, der(UTC_TIME, "700101000000Z"), der(GENERALIZED_TIME, "99991231235959Z")),
    commonName,
    publicKey.export({ type: "spki", format: "der" }),
    der(EXTENSIONS, der(SEQUENCE, alternativeName)),
  );
  const signature = der(BIT_STRING, Buffer.of(0), sign("sha256", signed, privateKey));
  return {
    certificate: new X509Certificate(der(SEQUENCE, signed, ecdsaWithSha256, signature)),
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}
