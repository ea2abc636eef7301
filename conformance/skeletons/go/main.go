// Connects an implementation to the conformance suite: one entry in `operations` for each that it has.
//
// `conformance explain` lists the profiles, `conformance explain words` the operations of one, and
// `conformance explain word_order` what one must do. Log to os.Stderr: standard output is taken.
package main

const name, version = "my-implementation", "0.1.0"

// Arguments and records are structs. Use U64, I64 and F64 for those types, []byte for bytes and a pointer
// for what may be null. A nil slice is sent as null, so start a list with make.
// Return an error where your library refuses the input. A panic counts as a failure.
// Only translate: a check or a repair made here hides your library's own behaviour.
var operations = map[string]Operation{
	// "word_order": operation(func(in struct{ Word U64 }) (int, error) {
	// 	return mylibrary.OrderOf(uint64(in.Word))
	// }),

	// A dataset comes as the path of its folder.
	// "stt_open": operation(func(in struct{ Dataset string }) (map[string]any, error) {
	// 	opened, err := mylibrary.Open(in.Dataset)
	// 	if err != nil {
	// 		return nil, err
	// 	}
	// 	return map[string]any{
	// 		"min_zoom": opened.MinZoom, "max_zoom": opened.MaxZoom,
	// 		"start": I64(opened.Start), "end": I64(opened.End), "bucket_ms": U64(opened.BucketMs),
	// 	}, nil
	// }),
}

var declared = map[string]any{
	// An STT reader lists the manifest capabilities that it implements, and must refuse the others.
	// With no list, it is taken to have every capability that is not optional.
	// "capabilities": []string{"coord-quant", "time-delta"},

	// Where your library stops. Cases beyond a limit are not sent, and are reported as not run.
	// "limits": map[string]int{"max_order": 18, "max_zoom": 22},
}
