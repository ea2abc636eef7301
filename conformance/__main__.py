from mortie_stt_conformance.__main__ import main

if __name__ == "__main__":
    main()
