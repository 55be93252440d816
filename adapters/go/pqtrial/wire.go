package pqtrial

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
)

const maxBody = 128 << 20

type field struct{ name, value []byte }

// readFrame reads the next body into buffer's storage. It returns io.EOF only between frames.
func readFrame(in io.Reader, buffer []byte) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(header[:])
	if size > maxBody {
		return nil, errors.New("a request is larger than 128 MiB")
	}
	body := slices.Grow(buffer[:0], int(size))[:size]
	if _, err := io.ReadFull(in, body); err != nil {
		return nil, errors.New("the input ends inside a request")
	}
	return body, nil
}

// splitFields appends views of body's fields. None has spare capacity, so an append cannot reach its neighbour.
func splitFields(body []byte, fields []field) ([]field, error) {
	for len(body) > 0 {
		nameEnd := 1 + int(body[0])
		start := nameEnd + 4
		if len(body) < start || uint64(len(body)-start) < uint64(binary.LittleEndian.Uint32(body[nameEnd:])) {
			return nil, errors.New("a field runs past the end of its request")
		}
		end := start + int(binary.LittleEndian.Uint32(body[nameEnd:]))
		fields = append(fields, field{body[1:nameEnd], body[start:end:end]})
		body = body[end:]
	}
	return fields, nil
}

// A frame is the body of a hello or a reply, as it is built.
type frame []byte

// bytes adds a field, unless value is nil.
func (f *frame) bytes(name string, value []byte) {
	if value != nil {
		*f = append(append(*f, byte(len(name))), name...)
		*f = append(binary.LittleEndian.AppendUint32(*f, uint32(len(value))), value...)
	}
}

// text adds a field, unless value is empty.
func (f *frame) text(name, value string) {
	if value != "" {
		f.bytes(name, []byte(value))
	}
}

func (f *frame) number(name string, value uint64) { f.text(name, strconv.FormatUint(value, 10)) }

// result adds a call's status, with its outputs or its reason, and returns the status.
func (f *frame) result(out Outputs, err error) string {
	if err != nil {
		v := &verdict{status: "error"}
		errors.As(err, &v)
		f.text("status", v.status)
		f.text("reason", err.Error())
		return v.status
	}
	f.text("status", "ok")
	f.bytes("pk", out.PK)
	f.bytes("sk", out.SK)
	f.bytes("seed", out.Seed)
	f.bytes("ct", out.CT)
	f.bytes("ss", out.SS)
	f.bytes("sig", out.Sig)
	f.bytes("data", out.Data)
	f.bytes("cert", out.Cert)
	return "ok"
}

func (f frame) writeTo(out io.Writer) error {
	if _, err := out.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(f)))); err != nil {
		return err
	}
	_, err := out.Write(f)
	return err
}
