// Checks a ledger's checkpoints and proofs with the packages behind Go's checksum database.
//
// It reads one JSON object from standard input, and exits with 1 at the first thing that fails.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type claims struct {
	Key         string
	Checkpoints []string
	Inclusions  []struct {
		Leaf        string
		Index, Size int64
		Hashes      []hash
	}
	Consistencies []struct {
		From, To int64
		Hashes   []hash
	}
}

// hash is a tlog.Hash that is written in hex.
type hash tlog.Hash

func (h *hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return fmt.Errorf("%q is not a hash", text)
	}
	_, err := hex.Decode(h[:], text)
	return err
}

func proof(hashes []hash) (path []tlog.Hash) {
	for _, h := range hashes {
		path = append(path, tlog.Hash(h))
	}
	return path
}

// roots opens each checkpoint with the key, and returns its root by its size.
func roots(hexKey string, checkpoints []string) (map[int64]tlog.Hash, error) {
	origin := "kharman/" + hexKey
	key, err := hex.DecodeString(hexKey)
	if err != nil {
		return nil, err
	}
	encoded, err := note.NewEd25519VerifierKey(origin, key)
	if err != nil {
		return nil, err
	}
	verifier, err := note.NewVerifier(encoded)
	if err != nil {
		return nil, err
	}
	found := map[int64]tlog.Hash{}
	for _, checkpoint := range checkpoints {
		opened, err := note.Open([]byte(checkpoint), note.VerifierList(verifier))
		if err != nil {
			return nil, err
		}
		lines := strings.Split(opened.Text, "\n")
		if len(lines) != 4 || lines[0] != origin {
			return nil, fmt.Errorf("%q is not a checkpoint of %s", opened.Text, origin)
		}
		size, err := strconv.ParseInt(lines[1], 10, 64)
		if err != nil {
			return nil, err
		}
		if found[size], err = tlog.ParseHash(lines[2]); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func check() error {
	var all claims
	if err := json.NewDecoder(os.Stdin).Decode(&all); err != nil {
		return err
	}
	root, err := roots(all.Key, all.Checkpoints)
	if err != nil {
		return fmt.Errorf("checkpoint: %w", err)
	}
	for _, it := range all.Inclusions {
		leaf := tlog.RecordHash([]byte(it.Leaf))
		if err := tlog.CheckRecord(proof(it.Hashes), it.Size, root[it.Size], it.Index, leaf); err != nil {
			return fmt.Errorf("inclusion of %d in %d: %w", it.Index, it.Size, err)
		}
	}
	for _, it := range all.Consistencies {
		if err := tlog.CheckTree(proof(it.Hashes), it.To, root[it.To], it.From, root[it.From]); err != nil {
			return fmt.Errorf("consistency of %d with %d: %w", it.From, it.To, err)
		}
	}
	fmt.Println(len(root), "checkpoints,", len(all.Inclusions)+len(all.Consistencies), "proofs")
	return nil
}

func main() {
	if err := check(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}
