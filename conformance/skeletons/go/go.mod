module conformance-adapter

go 1.19

// require example.com/mylibrary v0.0.0
// replace example.com/mylibrary => ../
