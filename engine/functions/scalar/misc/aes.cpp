#include <memory>

#include <fmt/format.h>
#include <openssl/evp.h>

#include "engine/base/spark_random.hpp"
#include "engine/base/text.hpp"
#include "engine/expr/build.hpp"
#include "engine/functions/scalar/families.hpp"

// Arguments: input, key, mode, padding, then the IV when encrypting, then authenticated data.
// A ciphertext is its IV, the encrypted bytes and, for GCM, the tag.
namespace firedrill::scalars {
namespace {

const unsigned char* as_octets(Text bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

class AesCipher {
 public:
  AesCipher(const Arguments& args, std::int64_t row)
      : key_(args[1].text(row)), mode_(to_upper(args[2].text(row))), extra_(args.columns.back().text(row)) {
    const std::string padding = to_upper(args[3].text(row));
    if ((!is_gcm() && mode_ != "CBC" && mode_ != "ECB") ||
        (padding != "DEFAULT" && padding != (is_gcm() ? "NONE" : "PKCS")))
      refuse("AES_MODE", "the padding " + padding);
    if (key_.size() != 16 && key_.size() != 24 && key_.size() != 32)
      reject("AES_KEY_LENGTH", "key",
             fmt::format("expects a binary value with 16, 24 or 32 bytes, but got {} bytes.", key_.size()));
    if (!extra_.empty() && !is_gcm()) refuse("AES_MODE_AAD", "additional authenticated data");
  }

  [[nodiscard]] std::size_t iv_size() const { return is_gcm() ? 12 : mode_ == "CBC" ? 16 : 0; }

  [[nodiscard]] std::string encrypt(Text input, Text iv) const {
    if (iv_size() == 0 && !iv.empty()) refuse("AES_MODE_IV", "an initialization vector");
    if (iv.size() != iv_size())
      reject(
          "AES_IV_LENGTH", "iv",
          "supports 16-byte CBC IVs and 12-byte GCM IVs, but got " + std::to_string(iv.size()) + " bytes.");
    std::string tag(tag_size(), '\0');
    const std::string body = run(input, iv, tag, true);
    return std::string(iv) + body + tag;
  }

  [[nodiscard]] std::string decrypt(Text input) const {
    if (input.size() < iv_size() + tag_size())
      reject("AES_CRYPTO_ERROR", "expr", "detail message: Input too short");
    std::string tag(input.substr(input.size() - tag_size()));
    return run(input.substr(iv_size(), input.size() - iv_size() - tag_size()), input.substr(0, iv_size()),
               tag, false);
  }

 private:
  [[nodiscard]] bool is_gcm() const { return mode_ == "GCM"; }
  [[nodiscard]] std::size_t tag_size() const { return is_gcm() ? 16 : 0; }

  [[noreturn]] static void reject(Text why, Text parameter, Text detail) {
    fail_parameter(ErrorClass::Runtime, why, parameter, "aes_encrypt`/`aes_decrypt", detail);
  }
  [[noreturn]] void refuse(Text why, Text what) const {
    fail(ErrorClass::Runtime, fmt::format("UNSUPPORTED_FEATURE.{}", why),
         fmt::format("The feature is not supported: AES-{} with {}.", mode_, what));
  }

  std::string run(Text input, Text iv, std::string& tag, bool encrypts) const {
    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(EVP_CIPHER_CTX_new(),
                                                                                EVP_CIPHER_CTX_free);
    EVP_CIPHER_CTX* const context = owner.get();
    const EVP_CIPHER* cipher =
        EVP_get_cipherbyname(fmt::format("aes-{}-{}", 8 * key_.size(), to_lower(mode_)).c_str());
    std::string output(input.size() + EVP_MAX_BLOCK_LENGTH, '\0');
    auto* const out = reinterpret_cast<unsigned char*>(output.data());
    int body = 0;
    int rest = 0;
    const bool done =
        EVP_CipherInit_ex(context, cipher, nullptr, as_octets(key_), as_octets(iv), encrypts ? 1 : 0) == 1 &&
        (extra_.empty() || EVP_CipherUpdate(context, nullptr, &body, as_octets(extra_),
                                            static_cast<int>(extra_.size())) == 1) &&
        EVP_CipherUpdate(context, out, &body, as_octets(input), static_cast<int>(input.size())) == 1 &&
        (!is_gcm() || encrypts || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, 16, tag.data()) == 1) &&
        EVP_CipherFinal_ex(context, out + body, &rest) == 1 &&
        (!is_gcm() || !encrypts || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, 16, tag.data()) == 1);
    if (!done)
      reject("AES_CRYPTO_ERROR", "expr",
             is_gcm() ? "detail message: Tag mismatch" : "detail message: Bad padding");
    output.resize(body + rest);
    return output;
  }

  Text key_;
  std::string mode_;
  Text extra_;
};

void expect_aes_arguments(CallSite& site, std::size_t count) {
  Exprs defaults{string_literal("GCM"), string_literal("DEFAULT")};
  defaults.resize(count - 2, string_literal(""));
  add_defaults(site, 2, defaults);
  for (std::size_t index = 0; index < count; ++index)
    site.coerce(index, index == 2 || index == 3 ? String : Binary);
}

// An IV that is left out comes from the run's seed, so that a run repeats. That is no way to keep a secret.
ExprPtr bind_aes_encrypt(CallSite& site) {
  expect_aes_arguments(site, 6);
  const std::int64_t seed = site.draw_seed ? site.draw_seed() : 0;
  const auto kernel = [seed](const Arguments& args) {
    if (!args.state.has_value()) args.state = XorShiftRandom(seed + args.context.partition);
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      const AesCipher cipher(args, row);
      std::string iv(args[4].text(row));
      while (args[4].length(row) == 0 && iv.size() < cipher.iv_size())
        iv += static_cast<char>(std::any_cast<XorShiftRandom&>(args.state).next_bits(8));
      out.append(cipher.encrypt(args[0].text(row), iv));
    });
  };
  return site.scalar(Binary, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce, .can_fail = true});
}

ExprPtr bind_aes_decrypt(CallSite& site) {
  expect_aes_arguments(site, 5);
  const auto kernel = [](const Arguments& args) {
    return build_rows(args, [&](ColumnBuilder& out, std::int64_t row) {
      out.append(AesCipher(args, row).decrypt(args[0].text(row)));
    });
  };
  return site.scalar(Binary, {.kernel = kernel, .nulls = Nulls::PropagateOrProduce, .can_fail = true});
}

}  // namespace

void add_aes_functions(FunctionRegistry& registry) {
  constexpr Text kDecrypt = "input, key, mode='GCM', padding='DEFAULT', aad=None";
  registry.add({"aes_encrypt", "input, key, mode='GCM', padding='DEFAULT', iv='', aad=None",
                "Encrypts with AES. An IV that is left out comes from the run's seed, so it is predictable.",
                bind_aes_encrypt});
  registry.add({"aes_decrypt", kDecrypt, "Decrypts what `aes_encrypt` gave.", bind_aes_decrypt});
  registry.add({"try_aes_decrypt", kDecrypt, "Like `aes_decrypt`, but NULL if that fails.",
                try_form(bind_aes_decrypt)});
}

}  // namespace firedrill::scalars
