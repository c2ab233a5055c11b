:- module(wumpus_sources,
          [ note_main_file/1,           % +Path
            is_our_library/1,           % +File
            is_our_module/1,            % +Module
            is_prologs_own/1,           % +File
            library_exports/2,          % -Library, -Exports
            clause_end/3,               % +File, +Line, -Last
            open_source/2,              % +File, -Stream
            source_text/2               % +File, -Text
          ]).

/** <module> The text of the agent's files

All code that reads a file in the agent's folder opens it with open_source/2. Only Prolog's stream decodes the text. The
stream reads UTF-8, unless a byte order mark or the directive encoding/1 says otherwise, and it gives U+FFFD for a byte
that is not UTF-8.
*/

:- set_module(base(system)).

:- use_module(library(memfile)).

:- dynamic clause_spans/2.      % clause_spans(File, Spans): the lines First-Last of each clause, the last clause first
:- dynamic folder/1.            % folder(Folder): the agent's folder, with a slash at its end

%!  note_main_file(+Path) is det.
note_main_file(Path) :-
    file_base_name(Path, Name),
    atom_concat(Folder, Name, Path),
    assertz(folder(Folder)).

:- multifile prolog:open_source_hook/3, prolog_clause:open_source/2, user:message_hook/3.

prolog:open_source_hook(File, Stream, _) :-
    is_beside_agent(File),
    open_source(File, Stream).

prolog_clause:open_source(File, Stream) :-
    is_beside_agent(File),
    source_text(File, Text),
    open_string(Text, Stream).

% Hide Prolog's warning about a byte that is not UTF-8. Such a byte does no harm in a comment, and anywhere else
% loading.pl gives a warning with the line.
user:message_hook(io_warning(Stream, _), warning, _) :-
    stream_property(Stream, newline(dos)),
    stream_property(Stream, file_name(File)),
    is_beside_agent(File).

is_beside_agent(File) :-
    folder(Folder),
    sub_atom(File, 0, _, _, Folder),
    \+ is_prologs_own(File),
    \+ is_our_library(File).

%!  is_prologs_own(+File) is semidet.
is_prologs_own(File) :-
    current_prolog_flag(home, Home),
    sub_atom(File, 0, _, _, Home).

%!  library_exports(-Library, -Exports) is nondet.
%
%   SWI-Prolog's library(Library) exports these predicates and operators. The libraries with the most exports come first.
library_exports(Library, Exports) :-
    (   nb_current('$wumpus_libraries', Libraries)
    ->  true
    ;   findall(Count-Name-List, ( library_header(Name, List), length(List, Count) ), Found),
        sort(0, @>, Found, Libraries),
        nb_setval('$wumpus_libraries', Libraries)
    ),
    member(_-Library-Exports, Libraries).

library_header(Library, Exports) :-
    member(Folder-Library, ['.'-Name, dcg-(dcg/Name)]),
    absolute_file_name(library(Folder), Path, [file_type(directory), solutions(all), file_errors(fail)]),
    is_prologs_own(Path),
    directory_files(Path, Entries),
    member(Entry, Entries),
    file_name_extension(Name, pl, Entry),
    atomic_list_concat([Path, Entry], /, File),
    catch(setup_call_cleanup(open(File, read, In, [encoding(octet)]), module_header(In, Exports), close(In)), error(_, _), fail).

module_header(In, Exports) :-
    read_term(In, (:- Directive), [module(system)]),
    (   Directive = encoding(_) -> module_header(In, Exports) ; Directive = module(_, Exports) ).

%!  is_our_library(+File) is semidet.
is_our_library(File) :-
    module_property(wumpus_rules, file(Rules)),
    file_directory_name(Rules, Folder),
    file_directory_name(File, Folder).

%!  is_our_module(+Module) is semidet.
is_our_module(Module) :-
    module_property(Module, file(File)),
    is_our_library(File).

%!  open_source(+File, -Stream) is det.
%
%   Stream reads a copy of File in which every line ends in CR LF. Prolog does not take a lone CR for the end of a line,
%   and it miscounts an LF that comes straight after a byte that is not UTF-8, such as an accent that ends a comment.
open_source(File, Stream) :-
    new_memory_file(Copy),
    setup_call_cleanup(open(File, read, In), copy_lines(In, Copy), close(In)),
    open_memory_file(Copy, read, Stream, [encoding(utf8), free_on_close(true)]),
    set_stream(Stream, newline(dos)),
    set_stream(Stream, file_name(File)).

% The bytes are copied unchanged, unless open/3 has found a byte order mark, in which case In yields characters.
copy_lines(In, Copy) :-
    (   stream_property(In, bom(true)) -> Encoding = utf8 ; Encoding = octet, set_stream(In, encoding(octet)) ),
    set_stream(In, newline(posix)),
    read_string(In, _, Content),
    atomic_list_concat(Parts, '\r\n', Content),
    atomic_list_concat(Parts, '\n', Joined),
    split_string(Joined, "\r\n", "", Lines),
    setup_call_cleanup(open_memory_file(Copy, write, Out, [encoding(Encoding)]),
                       ( set_stream(Out, newline(posix)), forall(member(Line, Lines), format(Out, '~w\r\n', [Line])) ),
                       close(Out)).

%!  clause_end(+File, +Line, -Last) is det.
%
%   Last is the line on which Prolog's reader ends the clause that is at Line.
clause_end(File, Line, Last) :-
    (   clause_spans(File, Spans)
    ->  true
    ;   catch(setup_call_cleanup(open_source(File, In), read_spans(In, [], Spans), close(In)), error(_, _), Spans = []),
        assertz(clause_spans(File, Spans))
    ),
    (   member(First-End, Spans), First =< Line -> Last is max(Line, End) ; Last = Line ).

% A clause with an operator that is unknown here is a syntax error, but the reader still stops at its end.
read_spans(In, Spans0, Spans) :-
    line_count(In, Before),
    (   catch(read_term(In, Term, [term_position(Start), module(user)]), error(syntax_error(_), _), fail)
    ->  stream_position_data(line_count, Start, First)
    ;   First is Before + 1
    ),
    line_count(In, Last),
    (   Term == end_of_file -> Spans = Spans0 ; read_spans(In, [First-Last|Spans0], Spans) ).

%!  source_text(+File, -Text) is det.
source_text(File, Text) :-
    setup_call_cleanup(open_source(File, In), read_string(In, _, Text), close(In)).
