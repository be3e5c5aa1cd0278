#include <array>
#include <memory>

#include <openssl/evp.h>
#include <zlib.h>

#include "engine/functions/scalar/families.hpp"
#include "engine/values/hex.hpp"

namespace firedrill::scalars {
namespace {

// Looks the algorithm up once for a batch; OpenSSL would otherwise do it for each value.
class Digester {
 public:
  explicit Digester(const char* algorithm)
      : algorithm_(EVP_MD_fetch(nullptr, algorithm, nullptr), EVP_MD_free) {}

  std::string operator()(Text bytes) const {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    FD_CHECK(EVP_DigestInit_ex(context_.get(), algorithm_.get(), nullptr) == 1 &&
             EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1 &&
             EVP_DigestFinal_ex(context_.get(), digest.data(), &size) == 1);
    return to_hex({reinterpret_cast<const char*>(digest.data()), size}, kSmallHexDigits);
  }

 private:
  std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm_;
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

Binder digest_by(const char* algorithm) {
  return with_kernel(
      {.inputs = {Binary}, .result = String, .one_to_one = true},
      [algorithm](const Arguments& args) { return map_rows<Text>(args, Digester(algorithm)); });
}

Column sha2_rows(const Arguments& args) {
  std::optional<Digester> digester;
  std::int32_t last_bits = -1;
  return map_rows<Text, std::int32_t>(args, [&](Text bytes, std::int32_t bits) -> std::optional<std::string> {
    if (bits == 0) bits = 256;
    if (bits != 224 && bits != 256 && bits != 384 && bits != 512) return std::nullopt;
    if (std::exchange(last_bits, bits) != bits) digester.emplace(("SHA" + std::to_string(bits)).c_str());
    return (*digester)(bytes);
  });
}

std::int64_t checksum(Text bytes) {
  return static_cast<std::int64_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

void add_digests(FunctionRegistry& registry) {
  registry.add({"md5", "col", "The MD5 digest, in hex.", digest_by("MD5")});
  registry.add({"sha1", "col", "The SHA-1 digest, in hex.", digest_by("SHA1"), {"sha"}});
  registry.add(
      {"sha2", "col, numBits:lit", "A SHA-2 digest of 224, 256, 384 or 512 bits, in hex.",
       with_kernel({.inputs = {Binary, Integer}, .result = String, .nullable = true, .one_to_one = true},
                   sha2_rows)});
  registry.add({"crc32", "col", "The CRC-32 checksum.", plain({{Binary}, Long}, checksum)});
}

}  // namespace firedrill::scalars
