:- module(wumpus_sources,
          [ note_main_file/2,           % +Path, +Text
            is_our_library/1,           % +File
            open_to_load/2,             % +File, -Stream
            open_text/2,                % +Text, -Stream
            open_undecoded/2,           % +File, -Stream
            source_text/2               % +File, -Text
          ]).

/** <module> The text of the agent's files

Prolog's own decoder loses count of the lines after a byte that is not UTF-8, such as a Latin-1 accent that ends a
comment. So whatever reads a file in the agent's folder gets its text from here, with U+FFFD for each such byte.
*/

:- set_module(base(system)).

:- use_module(library(memfile)).
:- autoload(library(utf8), [utf8_codes//1]).

:- dynamic
    folder/1,                   % the agent's, with a slash at its end
    text/2.                     % text(File, Text)

%!  note_main_file(+Path, +Text) is det.
note_main_file(Path, Text) :-
    file_base_name(Path, Name),
    atom_concat(Folder, Name, Path),
    assertz(folder(Folder)),
    assertz(text(Path, Text)).

:- multifile prolog:open_source_hook/3, prolog_clause:open_source/2.

prolog:open_source_hook(File, Stream, Options) :-
    is_beside_agent(File),
    \+ ( memberchk(encoding(Encoding), Options), Encoding \== utf8 ),
    open_to_load(File, Stream).

prolog_clause:open_source(File, Stream) :-
    is_beside_agent(File),
    source_text(File, Text),
    open_text(Text, Stream).

is_beside_agent(File) :-
    folder(Folder),
    sub_atom(File, 0, _, _, Folder),
    current_prolog_flag(home, Home),
    \+ sub_atom(File, 0, _, _, Home),
    \+ is_our_library(File).

%!  is_our_library(+File) is semidet.
is_our_library(File) :-
    module_property(wumpus_rules, file(Rules)),
    file_directory_name(Rules, Folder),
    file_directory_name(File, Folder).

%!  open_to_load(+File, -Stream) is det.
%
%   A file that declares Latin-1 is left to Prolog.
open_to_load(File, Stream) :-
    source_text(File, Text),
    (   sub_string(Text, _, _, _, "encoding(iso_latin_1)")
    ->  open(File, read, Stream)
    ;   open_text(Text, Stream), set_stream(Stream, file_name(File))
    ).

%!  open_text(+Text, -Stream) is det.
%
%   Unlike open_string/2's, this stream takes `:- encoding(utf8)`, and passes that encoding on to an included file.
open_text(Text, Stream) :-
    new_memory_file(Memory),
    insert_memory_file(Memory, 0, Text),
    open_memory_file(Memory, read, Stream, [free_on_close(true)]).

%!  source_text(+File, -Text) is det.
source_text(File, Text) :-
    text(File, Text),
    !.
source_text(File, Text) :-
    setup_call_cleanup(open_undecoded(File, In), with_output_to(string(Text), copy_decoded(In)), close(In)).

%!  open_undecoded(+File, -Stream) is det.
%
%   Each byte is a character, unless a byte order mark tells the encoding.
open_undecoded(File, Stream) :-
    open(File, read, Stream),
    (   stream_property(Stream, bom(true)) -> true ; set_stream(Stream, encoding(iso_latin_1)) ).

copy_decoded(In) :-
    (   stream_property(In, bom(true))
    ->  copy_stream_data(In, current_output)
    ;   repeat,
        read_string(In, "\n", "\r", End, Line),
        string_codes(Line, Bytes),
        decoded(Bytes, Codes),
        format('~s~n', [Codes]),
        End == -1,
        !
    ).

decoded([], []).
decoded([Byte|Bytes], [Code|Codes]) :-
    (   Byte < 0x80 -> Code = Byte, Rest = Bytes
    ;   phrase(utf8_codes([Code]), [Byte|Bytes], Rest), Code =< 0x10FFFF -> true
    ;   Code = 0xFFFD, Rest = Bytes
    ),
    decoded(Rest, Codes).
