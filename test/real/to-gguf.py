"""Writes SmolLM2-135M-Instruct (by Hugging Face, Apache 2.0) as the GGUF file named by the one argument.

Its makers publish this size as safetensors, and llama.cpp's packages come without a converter.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (lets numpy read bfloat16)
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
paths = {name: Path(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name)) for name in FILES}
config, tokenizer = (json.loads(paths[name].read_text()) for name in FILES[:2])
layers, heads, key_heads = (config[f"num_{name}"] for name in ["hidden_layers", "attention_heads", "key_value_heads"])

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_block_count(layers)
writer.add_head_count(heads)
writer.add_head_count_kv(key_heads)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
special = {token["content"] for token in tokenizer["added_tokens"]}
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(paths["config.json"].parent, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for name, tensor in load_file(paths["model.safetensors"]).items():
    # llama.cpp rotates neighbouring rows of each head, where Transformers rotates its two halves.
    rotated = {"q_proj": heads, "k_proj": key_heads}.get(name.split(".")[-2])
    if rotated:
        tensor = tensor.reshape(rotated, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    writer.add_tensor(names.get_name(name, [".weight"]), tensor.astype("float16" if tensor.ndim == 2 else "float32"))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
