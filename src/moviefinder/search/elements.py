"""Things in a plot that a viewer would recall, each with the words that give it away."""

_ELEMENTS = """
Was there a hospital? | hospital nurse surgery surgeon
Was there a school? | school highschool classmate classroom teacher
Was there a college or university? | college university campus professor
Were the police involved? | police detective sheriff cop policeman
Was anyone murdered? | murder murderer killer
Was there a prison? | prison jail inmate imprisoned
Was there a trial in court? | trial lawyer courtroom attorney jury
Was anyone kidnapped? | kidnap kidnapper abduct hostage ransom
Was there a robbery? | robbery rob robber heist thief burglar
Were there gangsters? | gang gangster mafia mob mobster
Were drugs part of it? | drug cocaine heroin marijuana overdose
Were there guns? | gun gunfire gunfight shootout rifle pistol shotgun gunpoint revolver
Were there swords? | sword swordsman samurai knight duel
Was anyone stabbed? | stab knife
Was there an explosion? | explosion explode bomb grenade dynamite detonate
Were there soldiers? | soldier army military troops sergeant colonel
Were there spies or secret agents? | spy cia fbi espionage kgb undercover
Was there a scientist? | scientist laboratory lab inventor researcher
Was there a doctor? | doctor dr physician
Was there a psychiatrist or an asylum? | psychiatrist asylum therapist psychiatric psychologist
Were there aliens? | alien extraterrestrial ufo martian
Was any of it in space? | spaceship astronaut planet orbit galaxy
Was there a robot? | robot android cyborg
Did computers play a part? | computer hacker internet virtual
Was there a monster or strange creature? | monster creature beast mutant
Was there a ghost? | ghost haunt haunted poltergeist apparition seance
Was there a demon or the devil? | demon devil satan exorcism
Were there vampires? | vampire dracula
Were there zombies? | zombie undead
Was there magic? | magic witch wizard sorcerer sorceress spell curse
Was there a dragon? | dragon
Were there dinosaurs? | dinosaur tyrannosaurus prehistoric
Was there royalty, such as a king or princess? | king queen prince princess kingdom emperor throne
Was there a castle? | castle palace fortress
Was there a mansion? | mansion manor
Was there a church or a priest? | church priest nun monk pastor monastery
Was there a cult or a ritual? | cult ritual
Was there a disease or virus? | virus disease infection infected plague epidemic cancer
Were there dreams or visions? | nightmare hallucination hallucinate vision
Did someone lose their memory? | amnesia memory
Was there a wedding? | wedding bride fiance fiancee
Was there a love story? | love romance romantic kiss
Was someone having an affair? | affair mistress adultery unfaithful
Was there a married couple? | wife husband
Was there a girlfriend or boyfriend? | girlfriend boyfriend
Was there a pregnancy or a baby? | pregnant pregnancy baby infant newborn
Was a child one of the characters? | child kid boy
Were there teenagers? | teenager teen teenage
Was someone's mother part of the story? | mother mom
Was someone's father part of the story? | father dad
Was someone's daughter part of the story? | daughter
Was someone's son part of the story? | son
Was someone's brother part of the story? | brother
Was someone's sister part of the story? | sister
Were there twins? | twin
Was there a grandparent? | grandfather grandmother grandparent grandpa grandma
Was there an orphan? | orphan orphanage foster
Was anyone bullied? | bully
Was there a funeral or a graveyard? | funeral cemetery graveyard coffin
Was there a party? | party
Was it around Christmas? | christmas santa
Was there a dog? | dog puppy
Was there a cat? | cat kitten
Were there horses? | horse pony horseback
Was there a forest? | forest woods cabin
Was there a jungle? | jungle rainforest
Was there an island? | island
Was there a beach or the sea? | beach sea ocean underwater
Was there a lake or a river? | lake river pond
Was there a cave or a tunnel? | cave tunnel cavern underground
Were there mountains? | mountain cliff
Was there snow? | snow blizzard arctic snowstorm
Was there a farm? | farm farmer ranch barn farmhouse
Was it in a small town or village? | town village townspeople
Was there a hotel or motel? | hotel motel inn
Was there a bar or a nightclub? | bar nightclub pub bartender saloon
Was there a restaurant or diner? | restaurant diner waitress chef cafe
Was there a basement or an attic? | basement attic cellar
Was there a boat or a ship? | boat ship yacht submarine sailor
Was there a plane or helicopter? | plane airplane aircraft helicopter airport pilot
Was there a car or a truck? | car truck van
Was there a bus or a subway? | bus subway railway
Was there a musician or a band? | musician band singer concert piano guitar
Was there dancing? | dance dancer ballet
Was there a writer or journalist? | writer journalist novelist newspaper
Was there a painter or artist? | painter artist painting
Was there a sport or a contest? | football baseball basketball soccer hockey boxer tournament coach
Was there a circus or a fair? | circus carnival clown
Was there a doll or a toy? | doll toy puppet
Was money a big part of it? | money debt cash
Was there a treasure? | treasure diamond jewel gold
Was someone out for revenge? | revenge avenge vengeance
"""

ELEMENTS = {
    question: cues.split()
    for line in _ELEMENTS.strip().splitlines()
    for question, cues in [line.split(" | ")]
}
